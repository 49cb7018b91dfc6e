package io.saltload.problem;

import java.io.Serializable;

/**
 * One thing that is wrong, in the user's terms.
 *
 * @param message where it is and what was found
 * @param advice what to do about it
 */
public record Problem(ErrorCode code, String message, String advice) implements Serializable {}
