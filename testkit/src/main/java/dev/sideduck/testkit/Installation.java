package dev.sideduck.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The programs of one server on this machine.
 *
 * @param name tells this build from others in the cache
 * @param base the prefix that holds {@code bin} and {@code share}
 * @param loader what goes before a program's path so that it runs on the libraries it came with
 */
record Installation(Flavor flavor, String name, Path base, List<String> loader) {
    private static final String MACHINE = System.getProperty("os.arch").replace("amd64", "x86_64");

    /** The server on PATH if it fits, else one unpacked into the cache. */
    static Installation of(Flavor flavor) {
        return onPath(flavor).orElseGet(() -> unpacked(flavor));
    }

    /** The flavor of the {@code mysqld} on PATH, if there is one that is supported. */
    static Optional<Flavor> flavorOnPath() {
        return Stream.of(Flavor.values())
                .filter(flavor -> onPath(flavor).isPresent())
                .findFirst();
    }

    private static Optional<Installation> onPath(Flavor flavor) {
        return Programs.onPath(flavor.serverProgram()).flatMap(program -> {
            String version = Programs.output(List.of(program.toString(), "--version"), "");
            if (!flavor.matches(version)) {
                return Optional.empty();
            }
            try {
                Path base = program.toRealPath().resolve("../..").normalize();
                String name = flavor + "-" + Integer.toHexString(version.hashCode());
                return Optional.of(new Installation(flavor, name, base, List.of()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    static Installation unpacked(Flavor flavor) {
        String name = flavor.toString();
        Path root = ServerCache.entry(name, entry -> unpack(flavor, entry));
        if (Files.isDirectory(root.resolve("conda-meta"))) {
            List<String> emulator = List.of("qemu-x86_64-static", "-L", root + "/x86_64-conda-linux-gnu/sysroot");
            return new Installation(flavor, name, root, MACHINE.equals("x86_64") ? List.of() : emulator);
        }
        String libraries = root + "/usr/lib/" + MACHINE + "-linux-gnu";
        String linker = MACHINE.equals("x86_64") ? "/ld-linux-x86-64.so.2" : "/ld-linux-aarch64.so.1";
        List<String> loader = List.of(libraries + linker, "--library-path", libraries + ":" + libraries + "/systemd");
        return new Installation(flavor, name, root.resolve("usr"), loader);
    }

    private static void unpack(Flavor flavor, Path root) {
        System.err.println("Downloading " + flavor + " into " + root + " (first use only)");
        String script = Resources.text(Installation.class, "unpack.sh");
        List<String> command =
                new ArrayList<>(List.of("bash", "-c", script, "unpack", root.toString(), flavor.origin()));
        command.addAll(flavor.packages());
        Programs.output(command, "");
    }

    /** The start of a command line that runs the program. */
    List<String> command(String program) {
        Path sbin = base.resolve("sbin").resolve(program);
        Path bin = base.resolve("bin").resolve(program);
        List<String> command = new ArrayList<>(loader);
        command.add((Files.exists(bin) ? bin : sbin).toString());
        return command;
    }
}
