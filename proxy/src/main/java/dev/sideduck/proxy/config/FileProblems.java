package dev.sideduck.proxy.config;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Says in words why a file cannot be read. */
final class FileProblems {
    private FileProblems() {}

    static String describe(Path file, IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return file + " does not exist";
        }
        if (failure instanceof AccessDeniedException) {
            return "this user may not read " + file;
        }
        if (failure instanceof CharacterCodingException) {
            return file + " is not UTF-8 text; save it as UTF-8";
        }
        return file + ": " + failure.getMessage();
    }
}
