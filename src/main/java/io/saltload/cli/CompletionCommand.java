package io.saltload.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Prints tab completion for bash and zsh.",
    footer = "%nExample: source <(saltload completion)")
final class CompletionCommand extends AutoComplete.GenerateCompletion {}
