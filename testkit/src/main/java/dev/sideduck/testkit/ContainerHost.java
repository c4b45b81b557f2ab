package dev.sideduck.testkit;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.model.Bind;
import com.github.dockerjava.api.model.PortBinding;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.utility.MountableFile;

/** A server in Docker. Each launch is a new container on the same volume, so that its options can change. */
final class ContainerHost implements ServerHost {
    private static final String DATA = "/var/lib/mysql";
    private static final int PORT = 3306;
    private static final int READABLE_FILE = Transferable.DEFAULT_FILE_MODE;

    private final Flavor flavor;
    private final int port;
    private final String volume = "sideduck-" + UUID.randomUUID();
    private final Map<String, Path> sharedFiles = new HashMap<>();
    private @Nullable GenericContainer<?> container;

    ContainerHost(Flavor flavor, int port) {
        this.flavor = flavor;
        this.port = port;
        // With these labels Testcontainers removes the volume if the JVM dies.
        var labels = new HashMap<>(DockerClientFactory.DEFAULT_LABELS);
        labels.put(DockerClientFactory.TESTCONTAINERS_SESSION_ID_LABEL, DockerClientFactory.SESSION_ID);
        docker().createVolumeCmd().withName(volume).withLabels(labels).exec();
    }

    /** Looks for a socket first, since Testcontainers takes seconds to find that there is no Docker. */
    static boolean isAvailable() {
        String home = System.getProperty("user.home");
        boolean plausible = System.getenv("DOCKER_HOST") != null
                || Files.exists(Path.of("/var/run/docker.sock"))
                || Files.exists(Path.of(home, ".docker/run/docker.sock"));
        return plausible
                && !"false".equals(System.getProperty("sideduck.docker"))
                && DockerClientFactory.instance().isDockerAvailable();
    }

    private static DockerClient docker() {
        return DockerClientFactory.instance().client();
    }

    @Override
    public void launch(List<String> options) {
        removeContainer();
        GenericContainer<?> next = new GenericContainer<>(flavor.image());
        next.addEnv("MYSQL_ALLOW_EMPTY_PASSWORD", "yes");
        // The images would otherwise load time zones, and log that as transactions of each server's own.
        next.addEnv("MYSQL_INITDB_SKIP_TZINFO", "yes");
        next.withNetwork(Network.SHARED).withNetworkAliases(volume);
        sharedFiles.forEach(
                (inside, file) -> next.withCopyFileToContainer(MountableFile.forHostPath(file, READABLE_FILE), inside));
        next.setCommand(options.toArray(String[]::new));
        next.withCreateContainerCmdModifier(create -> Objects.requireNonNull(create.getHostConfig())
                .withBinds(Bind.parse(volume + ":" + DATA))
                .withPortBindings(PortBinding.parse(FreePorts.LOOPBACK + ":" + port + ":" + PORT)));
        next.start();
        container = next;
    }

    @Override
    public boolean isAlive() {
        return container != null && container.isRunning();
    }

    @Override
    public void stop() {
        if (container != null && container.isRunning()) {
            docker().stopContainerCmd(container.getContainerId())
                    .withTimeout(120)
                    .exec();
        }
    }

    @Override
    public void kill() {
        if (container != null && container.isRunning()) {
            docker().killContainerCmd(container.getContainerId()).exec();
        }
    }

    @Override
    public String log() {
        return container == null ? "" : container.getLogs();
    }

    @Override
    public InetSocketAddress addressForPeers() {
        return InetSocketAddress.createUnresolved(volume, PORT);
    }

    @Override
    public String share(Path file) {
        String inside = "/etc/mysql/shared-" + file.getFileName();
        sharedFiles.put(inside, file);
        return inside;
    }

    @Override
    public byte[] readDataFile(String name) {
        return Objects.requireNonNull(container).copyFileFromContainer(DATA + "/" + name, InputStream::readAllBytes);
    }

    @Override
    public void writeDataFile(String name, byte[] content) {
        Objects.requireNonNull(container)
                .copyFileToContainer(Transferable.of(content, READABLE_FILE), DATA + "/" + name);
    }

    @Override
    public void destroy() {
        removeContainer();
        docker().removeVolumeCmd(volume).exec();
    }

    private void removeContainer() {
        if (container != null) {
            container.stop();
            container = null;
        }
    }
}
