# What the AWS CLI prints for its commonest `describe` and `list` commands. https://docs.aws.amazon.com/cli/latest/
# No hosts: requests are signed, and most services answer in XML. Output that `--query` has reshaped has no shape here.
version: 1
name: aws
openTls: false

shapes:
  # An interface's own addresses are also the first of its `PrivateIpAddresses`, whose `PrivateIpAddress` stays.
  interface: [PrivateIpAddresses: [PrivateDnsName, Association: [IpOwnerId, PublicDnsName]], Operator,
    Attachment: [AttachTime, NetworkCardIndex, InstanceOwnerId], Association: [IpOwnerId, PublicDnsName]]
  # `MetadataOptions.HttpTokens` stays, since audits look for it.
  instance: [AmiLaunchIndex, ClientToken, Hypervisor, EnaSupport, VirtualizationType, UsageOperation*, State.Code,
    CapacityReservationSpecification, HibernationOptions, EnclaveOptions, PrivateDnsNameOptions, MaintenanceOptions,
    NetworkPerformanceOptions, "*BootMode", Operator, MetadataOptions: [State, HttpProtocolIpv6, InstanceMetadataTags],
    BlockDeviceMappings.Ebs: [AttachTime, Status], RootDeviceType, IamInstanceProfile.Id, Placement.AvailabilityZoneId]
  # The subnet group is the same for every database in it, and `describe-db-subnet-groups` has the rest.
  database: [DBSubnetGroup: [DBSubnetGroupDescription, SubnetGroupStatus, Subnets],
    Endpoint.HostedZoneId, HostedZoneId, DbInstancePort, OptionGroupMemberships, LicenseModel, CopyTagsToSnapshot,
    EnhancedMonitoringResourceArn, PerformanceInsightsKMSKeyId, CustomerOwnedIpEnabled, ActivityStreamStatus,
    BackupTarget, DedicatedLogVolume, IsStorageConfigUpgradeAvailable, MonitoringRoleArn, CrossAccountClone,
    CertificateDetails.CAIdentifier, PerformanceInsightsRetentionPeriod, DatabaseInsightsMode, EngineLifecycleSupport]
  function: [CodeSha256, RevisionId, SnapStart.OptimizationStatus, RuntimeVersionConfig]
  # What a snapshot remembers of its source, and nobody picks a snapshot by.
  snapshot: [InstanceCreateTime, ClusterCreateTime, LicenseModel, ProcessorFeatures, SnapshotTarget, DedicatedLogVolume,
    IAMDatabaseAuthenticationEnabled]

rules:
  - id: ec2
    level: lean
    match:
      shape:
        - { Reservations.Instances.InstanceId: i-* }
        - { NetworkInterfaces.NetworkInterfaceId: eni-*, NetworkInterfaces.AvailabilityZone: "*" }
        - { Images.ImageId: ami-* }
        - { Subnets.SubnetId: subnet-*, Subnets.AvailableIpAddressCount: "*" }
        - { SecurityGroups.GroupId: sg-*, SecurityGroups.IpPermissions: "*" }
        - { Volumes.VolumeId: vol-* }
        - { RouteTables.RouteTableId: rtb-* }
        - { Vpcs.VpcId: vpc-*, Vpcs.DhcpOptionsId: "*" }
        - { InstanceTypes.VCpuInfo: "*", InstanceTypes.MemoryInfo: "*" }
    drop:
      - Reservations: [ReservationId, RequesterId, Instances.<instance>]
        NetworkInterfaces: <interface>
        Images: [ImageLocation, ImageType, Hypervisor, EnaSupport, SriovNetSupport, UsageOperation,
          BlockDeviceMappings.VirtualName]
        # These ARNs are made from the id beside them, and no EC2 command takes one.
        Subnets: [SubnetArn, PrivateDnsNameOptionsOnLaunch, MapCustomerOwnedIpOnLaunch]
        SecurityGroups: SecurityGroupArn
        Volumes: [Operator, Attachments.VolumeId]
        RouteTables: Associations.RouteTableId
        Vpcs: "*AssociationSet.AssociationId"
        InstanceTypes: [SupportedRootDeviceTypes, SupportedVirtualizationTypes, PlacementGroupInfo,
          VCpuInfo: [ValidCores, ValidThreadsPerCore], NetworkInfo.NetworkCards, NitroTpmInfo]
    # `describe-network-interfaces` has the rest.
    narrow:
      Reservations.Instances.NetworkInterfaces: [NetworkInterfaceId, PrivateIpAddress, Association.PublicIp,
        Ipv6Addresses]
    dropNull: "**"
    dropEmpty: [Reservations: [Groups, Instances: [ProductCodes, NetworkInterfaces.Ipv6Addresses]],
      NetworkInterfaces.Ipv6Addresses, RouteTables.PropagatingVgws, Subnets.Ipv6CidrBlockAssociationSet,
      SecurityGroups.IpPermissions*: [Ipv6Ranges, PrefixListIds, UserIdGroupPairs]]
    except: ["**": [Tags, TagSet]]

  - id: databases
    level: lean
    match:
      shape:
        - { DBInstances.DBInstanceIdentifier: "*", DBInstances.DBInstanceStatus: "*" }
        - { DBClusters.DBClusterIdentifier: "*", DBClusters.Status: "*" }
        - { DBEngineVersions.DBParameterGroupFamily: "*" }
        - { CacheClusters.CacheClusterId: "*", CacheClusters.CacheClusterStatus: "*" }
        - { DBSnapshots.DBSnapshotArn: "arn:*" }
        - { DBClusterSnapshots.DBClusterSnapshotArn: "arn:*" }
        - { Clusters.ClusterIdentifier: "*", Clusters.NodeType: "*" }
    drop: [DBInstances.<database>, DBClusters.<database>, DBEngineVersions.ValidUpgradeTarget: [Engine, Description],
      CacheClusters.ClientDownloadLandingPage, DB*Snapshots.<snapshot>,
      Clusters: [ClusterPublicKey, AquaConfiguration, ClusterRevisionNumber]]
    dropNull: "**"
    except: ["*": [Tags, TagList]]
    dropEmpty: [DB*: [DBSecurityGroups, DomainMemberships, AssociatedRoles],
      Clusters: [ClusterSecurityGroups, DeferredMaintenanceWindows],
      CacheClusters: [CacheSecurityGroups, LogDeliveryConfigurations, CacheParameterGroup.CacheNodeIdsToReboot]]

  # `Code.Location` stays: it is the only way to the function's code.
  - id: lambda
    level: lean
    match:
      shape:
        - { Functions.FunctionArn: "arn:*" }
        - { Versions.FunctionArn: "arn:*" }
        - { Configuration.FunctionArn: "arn:*" }
    drop: [Functions.<function>, Versions.RevisionId,
      Configuration: [RuntimeVersionConfig, SnapStart.OptimizationStatus]]
    dropEmpty: ["*": [Description, VpcConfig.*]]

  # A service's events say why a deployment fails, so they stay. `requiresAttributes` and `attributes` are the
  # abilities of the ECS agent.
  - id: containers
    level: lean
    match:
      shape:
        - { services.serviceArn: "arn:*:ecs:*" }
        - { tasks.taskArn: "arn:*:ecs:*" }
        - { taskDefinition.taskDefinitionArn: "arn:*" }
        - { cluster.arn: "arn:*:eks:*" }
    drop: [services.events.id, taskDefinition: [requiresAttributes, compatibilities], cluster.certificateAuthority.data,
      tasks: [attributes, version, connectivityAt, pullSt*At, attachments.id, containers: [containerArn, taskArn,
      runtimeId, networkInterfaces.attachmentId]],
      services.deployments: [networkConfiguration, platformFamily]]
    dropEmpty: taskDefinition.containerDefinitions.*

  # `StateReasonData` is `StateReason` again, as JSON in a string. The ARNs are made from the names beside them.
  - id: cloudwatch
    level: lean
    match:
      shape:
        - { MetricAlarms.AlarmArn: "arn:*" }
        - { logGroups.arn: "arn:*" }
        - { logStreams.arn: "arn:*" }
        - { events.ingestionTime: "*", events.message: "*" }
    drop: ["*Alarms": [StateReasonData, AlarmConfigurationUpdatedTimestamp], logGroups.logGroupArn,
      logStreams: [arn, uploadSequenceToken, lastIngestionTime], events: [ingestionTime, eventId]]

  # Every event repeats the stack's ARN, and holds the resource's whole definition as JSON in a string.
  - id: stack-events
    level: lean
    match:
      shape: { StackEvents.StackId: "arn:*" }
    drop: [StackEvents: [StackId, EventId, ResourceProperties, ClientRequestToken]]
    dropNull: "**"

  - id: auto-scaling
    level: lean
    match:
      shape:
        - { AutoScalingGroups.AutoScalingGroupARN: "arn:*" }
        - { LaunchConfigurations.LaunchConfigurationARN: "arn:*" }
    dropNull: LaunchConfigurations.*
    # Commands take a launch configuration by its name.
    drop: [LaunchConfigurations.LaunchConfigurationARN, AutoScalingGroups: [ServiceLinkedRoleARN,
      EnabledMetrics, Tags: [ResourceId, ResourceType], SuspendedProcesses.SuspensionReason,
      Instances.LaunchTemplate.LaunchTemplateId]]
    dropEmpty: [AutoScalingGroups: [LoadBalancerNames, TrafficSources, SuspendedProcesses]]

  # Every list comes with its own length, and each cache behaviour with its unused settings.
  - id: cloudfront
    level: lean
    match:
      shape: { DistributionList.Items.ARN: "arn:*" }
    drop: [DistributionList.Items.**: [Quantity, SmoothStreaming, CachedMethods, GrpcConfig, Origin*Timeout,
      Connection*, AliasICPRecordals, ViewerCertificate: [Certificate, CertificateSource]]]
    dropEmpty: DistributionList.Items.**

  # An owner's id is 64 hex digits, repeated on every object.
  - id: s3-objects
    level: lean
    match:
      shape: { Contents.Key: "*", Contents.ETag: "*", Contents.StorageClass: "*" }
    drop: [Contents: [Owner.ID, ChecksumAlgorithm, ChecksumType]]

  # `ProductFields` and `FindingProviderFields` say the finding's own fields again.
  - id: findings
    level: lean
    match:
      shape: { Findings.ProductArn: "arn:*:securityhub:*" }
    drop: [Findings: [SchemaVersion, FindingProviderFields, ProductFields.aws/securityhub/*, WorkflowState,
      Resources.Partition, Vulnerabilities.ReferenceUrls]]

  # Commands take a name or an ARN, and the ARN holds the path. `get-role` and its kin keep the unique id.
  - id: iam
    level: lean
    match:
      shape:
        - { Roles.Arn: "arn:*:iam:*" }
        - { Policies.Arn: "arn:*:iam:*" }
        - { InstanceProfiles.Arn: "arn:*:iam:*" }
        - { RoleDetailList.Arn: "arn:*:iam:*" }
    drop: [Role*: [RoleId, Path], Policies: [PolicyId, Path], InstanceProfiles: [InstanceProfileId, Path]]
    dropNull: "*.Description"
    narrow: { InstanceProfiles.Roles: [RoleName, Arn], RoleDetailList.InstanceProfileList: [InstanceProfileName, Arn] }

  # `CanonicalHostedZoneName` is `DNSName` again. The zone's id stays, since an alias record needs it.
  - id: load-balancers
    level: lean
    match:
      shape:
        - { LoadBalancerDescriptions.DNSName: "*" }
        - { LoadBalancers.LoadBalancerArn: "arn:*" }
    drop: LoadBalancerDescriptions.CanonicalHostedZoneName
    dropEmpty: [LoadBalancers.AvailabilityZones.LoadBalancerAddresses,
      LoadBalancerDescriptions: [Policies, Policies.*, BackendServerDescriptions, ListenerDescriptions.PolicyNames]]

  # Each ARN that goes is the account, the region and the name or id beside it, which commands take instead.
  - id: named-resources
    level: lean
    match:
      shape:
        - { Aliases.AliasArn: "arn:*:kms:*" }
        - { FileSystems.FileSystemArn: "arn:*:elasticfilesystem:*" }
    drop: [Aliases.AliasArn, FileSystems: [FileSystemArn, CreationToken, SizeInBytes.Timestamp]]
    dropNull: "*.*"
