# The Docker Engine API, and what `docker inspect` prints. https://docs.docker.com/reference/api/engine/
# No hosts: the engine answers on a socket, under any name, and `localhost` is every other local server too.
version: 1
name: docker-engine
openTls: false
namedBy:
  words: [docker, podman, nerdctl]
  paths: [/v1.*/**, /containers/**, /images/**, /networks/**, /services/**, /nodes/**, /tasks/**, /info]

shapes:
  # Users choose these keys, and in some the key alone is the data, as in `"80/tcp": null`.
  user-maps: [Labels.*, Options.*, Config: [Labels.*, ExposedPorts.*, Volumes.*], NetworkSettings.Ports.*,
    HostConfig: [PortBindings.*, Sysctls.*, Tmpfs.*, Annotations.*, LogConfig.Config.*], Spec.**.Labels.*]
  # Where the engine keeps a container's or an image's layers on its own disk.
  storage: [GraphDriver.Data, ResolvConfPath, HostnamePath, HostsPath, StaticDir, OCIConfigPath, "*PidFile"]
  # The gateway and the MAC address are given again for each network.
  container: [<storage>, ExecDriver, ImageManifestDescriptor, NetworkSettings: [Sandbox*, EndpointID, Gateway,
    IPPrefixLen, MacAddress, Networks.*.EndpointID]]
  # Lists that add something. An empty `MaskedPaths` or `ReadonlyPaths` takes a protection away, and stays.
  additions: [Binds, Blkio*Device*, Cap*, Device*, Dns*, ExtraHosts, GroupAdd, Links, LogConfig.Config, PortBindings,
    SecurityOpt, Ulimits, VolumesFrom]
  # What the kernel supports. `Warnings` says more of any that is false.
  support: [MemoryLimit, SwapLimit, KernelMemory*, CpuCfs*, CPUShares, CPUSet, PidsLimit, OomKillDisable, BridgeNf*]

defaults:
  host-config: { BlkioWeight: 0, IOMaximum*: 0, CpuRealtime*: 0, CpuCount: 0, CpuPercent: 0, KernelMemory*: 0,
    DiskQuota: 0, OomScoreAdj: 0, ConsoleSize: [0, 0],
    ReadonlyPaths: [/proc/bus, /proc/fs, /proc/irq, /proc/sys, /proc/sysrq-trigger],
    MaskedPaths: [/proc/acpi, /proc/asound, /proc/interrupts, /proc/kcore, /proc/keys, /proc/latency_stats,
      /proc/sched_debug, /proc/scsi, /proc/timer_list, /proc/timer_stats, /sys/devices/virtual/powercap,
      /sys/firmware] }
  config: { Attach*: false, StdinOnce: false, ArgsEscaped: false }
  network: { GlobalIPv6PrefixLen: 0, LinkLocalIPv6PrefixLen: 0, GwPriority: 0, HairpinMode: false }
  networks: [NetworkSettings.<network>, NetworkSettings.Networks.*.<network>]
  task: { ForceUpdate: 0, Runtime: container, ContainerSpec.Isolation: default, ContainerSpec.DNSConfig: {},
    ContainerSpec.Privileges.*: null, Placement: {}, Resources.*: {} }

rules:
  - id: containers
    level: lean
    match:
      shape: { Id: "*", State.Running: "*", HostConfig: "*" }
    drop: <container>
    dropNull: "**"
    dropEmpty: HostConfig.<additions>
    dropDefault: [HostConfig.<host-config>, Config.<config>, <networks>]
    except: <user-maps>

  - id: container-list
    level: lean
    match:
      shape: { Id: "*", Names: "*", Image: "*", Command: "*", Status: "*" }
    drop: [ImageManifestDescriptor, NetworkSettings.Networks.*.EndpointID]
    dropNull: "**"
    dropDefault: [<networks>, { Mounts.Driver: local, Mounts.Propagation: rprivate }]
    except: <user-maps>

  # `ContainerConfig` is the container in which the image's last layer was built. `RootFS` is a hash of each layer.
  - id: images
    level: lean
    match:
      shape: { Id: "*", RepoTags: "*", Size: "*" }
    drop: [<storage>, Container, ContainerConfig, Config.Image, Descriptor, RootFS]
    dropDefault: [Config.<config>, { Config.OpenStdin: false, Config.Tty: false, SharedSize: -1 }]
    dropNull: "**"
    except: [<user-maps>, RepoTags]

  - id: networks
    level: lean
    match:
      shape: { Id: "*", IPAM.Driver: "*", Scope: "*" }
    drop: Containers.*.EndpointID
    dropNull: "**"
    except: [<user-maps>, IPAM.Options.*]

  # An update sends the whole `Spec` back. `PreviousSpec` is what a rollback goes to by itself, and `Endpoint.Spec` is
  # `Spec.EndpointSpec` again.
  - id: swarm
    level: lean
    match:
      shape: { ID: "*", Version.Index: "*", Spec: "*" }
    drop: [PreviousSpec, Endpoint.Spec, Description.TLSInfo]
    dropDefault: Spec.TaskTemplate.<task>

  - id: tasks
    level: lean
    match:
      shape: { ID: "*", Version.Index: "*", ServiceID: "*", DesiredState: "*" }
    drop: Version
    dropEmpty: [Labels, Status.PortStatus]
    dropDefault: Spec.<task>
    narrow: { NetworksAttachments.Network: [ID, Spec.Name] }

  - id: info
    level: lean
    match:
      shape: { DockerRootDir: "*", ServerVersion: "*", NCPU: "*" }
    drop: [Plugins.Log, Runtimes.*.status, "*Commit", NFd, NGoroutines, NEventsListener, InitSha1, InitPath,
      Swarm.Cluster.TLSInfo]
    dropNull: "*"
    dropDefault: { <support>: true }
    narrow: { ClientInfo.Plugins: [Name, Version, Err] }

  # `precpu_stats` stays, since the share of CPU in use is worked out from the difference.
  - id: stats
    level: lean
    match:
      shape: { precpu_stats: "*", memory_stats: "*", read: "*" }
    drop: ["*cpu_stats.cpu_usage.percpu_usage", memory_stats.stats, blkio_stats: [io_serviced_*, io_queue_*,
      io_*_time_*, io_time_*, io_merged_*, sectors_*]]
    dropEmpty: [blkio_stats.*, storage_stats]
    except: [memory_stats.stats: [cache, rss, anon, file, "*inactive_file", swap, shmem, "*pgmajfault"]]
