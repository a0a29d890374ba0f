# The Docker Engine API, and what `docker inspect` prints. https://docs.docker.com/reference/api/engine/
# No hosts: the engine answers on a socket, under any name, and `localhost` is every other local server too. Its
# documents are known by shape, with a URL or without.
version: 1
name: docker-engine
openTls: false

shapes:
  # Users choose these keys, and in some the key alone is the data, as in `"80/tcp": null`.
  user-maps: [Labels.*, Options.*, Config: [Labels.*, ExposedPorts.*, Volumes.*], NetworkSettings.Ports.*,
    HostConfig: [PortBindings.*, Sysctls.*, Tmpfs.*, Annotations.*, LogConfig.Config.*], Spec.**.Labels.*]
  # Where the engine keeps a container's or an image's layers on its own disk.
  storage: [GraphDriver.Data, ResolvConfPath, HostnamePath, HostsPath, StaticDir, OCIConfigPath, "*PidFile"]
  endpoint: [EndpointID, GlobalIPv6PrefixLen, GwPriority]
  # Limits on memory, CPUs and processes stay, and so does all that widens what a container may do.
  host-config: [MaskedPaths, ReadonlyPaths, ConsoleSize, Blkio*, IOMaximum*, CpuRealtime*, CpuCount, CpuPercent,
    KernelMemory*, MemorySwappiness, DiskQuota, OomScoreAdj]
  # The gateway and the MAC address are given again for each network.
  container: [<storage>, MountLabel, ProcessLabel, ExecDriver, ImageManifestDescriptor, HostConfig.<host-config>,
    Config: [Attach*, StdinOnce, ArgsEscaped], NetworkSettings: [Sandbox*, HairpinMode, LinkLocalIPv6*,
    GlobalIPv6PrefixLen, EndpointID, Gateway, IPPrefixLen, MacAddress, Networks.*: [<endpoint>, NetworkID]]]
  # `PreviousSpec` is the whole service before its last update, and `Endpoint.Spec` is `Spec.EndpointSpec` again.
  service: [PreviousSpec, Endpoint.Spec, Spec: [RollbackConfig, TaskTemplate: [ForceUpdate, Runtime,
    Placement.Platforms, ContainerSpec: [Isolation, Configs: [ConfigID, File: [UID, GID, Mode]], Secrets.SecretID]]]]

rules:
  - id: containers
    level: lean
    match:
      shape: { Id: "*", State.Running: "*", HostConfig: "*" }
    drop: <container>
    dropNull: "**"
    dropEmpty: [HostConfig.*, HostConfig.LogConfig.Config]
    except: <user-maps>

  # Inspecting a container gives the rest of its networks and mounts.
  - id: container-list
    level: lean
    match:
      shape: { Id: "*", Names: "*", Image: "*", Command: "*", Status: "*" }
    drop: [ImageID, ImageManifestDescriptor, Mounts: [Driver, Mode, Propagation]]
    dropNull: "**"
    narrow: { NetworkSettings.Networks.*: [IPAddress, GlobalIPv6Address, Aliases] }
    except: <user-maps>

  # `ContainerConfig` is the container in which the image's last layer was built. `RootFS` is a hash of each layer.
  - id: images
    level: lean
    match:
      shape: { Id: "*", RepoTags: "*", Size: "*" }
    drop: [<storage>, Container, ContainerConfig, Config: [Attach*, StdinOnce, OpenStdin, Tty, Image], SharedSize,
      Descriptor, ParentId, RootFS]
    dropNull: "**"
    except: [<user-maps>, RepoTags]

  - id: networks
    level: lean
    match:
      shape: { Id: "*", IPAM.Driver: "*", Scope: "*" }
    drop: Containers.*.EndpointID
    dropNull: "**"
    except: <user-maps>

  - id: swarm
    level: lean
    match:
      shape: { ID: "*", Version.Index: "*", Spec: "*" }
    drop: [<service>, Description: [TLSInfo, Engine.Plugins], TLSInfo]
    dropNull: "**"
    dropEmpty: [Spec.TaskTemplate: [Placement, Resources.*, ContainerSpec.DNSConfig]]
    except: <user-maps>

  # A task's `Spec` is a copy of its service's template.
  - id: tasks
    level: lean
    match:
      shape: { ID: "*", Version.Index: "*", ServiceID: "*", DesiredState: "*" }
    drop: [Version, Status.ContainerStatus.PID]
    dropEmpty: [Labels, Status.PortStatus]
    narrow:
      Spec: [ContainerSpec.Image, Placement.Constraints, Resources]
      NetworksAttachments.Network: [ID, Spec.Name]

  # The flags that go say what the kernel supports, and `Warnings` names any that it lacks.
  - id: info
    level: lean
    match:
      shape: { DockerRootDir: "*", ServerVersion: "*", NCPU: "*" }
    drop: [Plugins, Runtimes.*.status, "*Commit", MemoryLimit, SwapLimit, KernelMemory*, CpuCfs*, CPUShares, CPUSet,
      PidsLimit, OomKillDisable, BridgeNf*, NFd, NGoroutines, NEventsListener, ClientInfo.Plugins, InitSha1, InitPath,
      Swarm.Cluster: [TLSInfo, Spec]]
    dropNull: "**"

  # `precpu_stats` stays, since the share of CPU in use is worked out from the difference.
  - id: stats
    level: lean
    match:
      shape: { precpu_stats: "*", memory_stats: "*", read: "*" }
    drop: ["*cpu_stats.cpu_usage.percpu_usage", memory_stats.stats, blkio_stats: [io_serviced_*, io_queue_*,
      io_*_time_*, io_time_*, io_merged_*, sectors_*]]
    dropEmpty: [blkio_stats.*, storage_stats]
    except: [memory_stats.stats: [cache, rss, anon, file, "*inactive_file", swap]]
