package io.saltload.java8;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * In the jars, this method takes the place of the JDK's method of the same name, which Java 8
 * lacks. It has an instance as its first parameter. With {@code Object...}, it also takes the place
 * of the overloads that have a fixed number of parameters.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface StandIn {
  /** The JDK's class. */
  Class<?> value();
}
