# Azure Resource Manager, and what `az` prints. https://learn.microsoft.com/rest/api/azure/
version: 1
name: azure-resource-manager
hosts: [management.azure.com, "*.management.azure.com", management.usgovcloudapi.net, management.chinacloudapi.cn]
openTls: false
links: nextLink
namedBy: { words: [az, azure] }

# A PUT replaces the whole resource, and a list gives whole resources, so only what is read-only goes. Each resource
# keeps its `etag`, for `If-Match`. The API wraps a list in `value` and a resource's fields in `properties`. `az` does
# neither.
shapes:
  # Users choose these keys.
  user-content: ["**": [tags.*, parameters.*, outputs.*, template.*, definition.*, policyRule.*, metadata.*, settings.*,
    appSettings.*, environmentVariables.*]]
  # The parts of a network resource repeat its etag, and their key says their type.
  part: [etag, type]
  part-etags: [securityRules.etag, defaultSecurityRules.etag, subnets.etag, ipConfigurations.etag, routes.etag,
    frontendIPConfigurations.etag, backendAddressPools.etag, loadBalancingRules.etag, inboundNatRules.etag, probes.etag,
    httpListeners.etag, requestRoutingRules.etag, virtualNetworkPeerings.etag]
  # Nothing refers to a security rule by its id, which is the group's id and its own name.
  network: [<part-etags>, resourceGuid, securityRules: [<part>, id], defaultSecurityRules: [<part>, id, description,
    properties.description]]
  # A load balancer's rules name their front end, pool and probe, and each of those names the rules again.
  rules: [loadBalancingRules, inboundNatRules, outboundRules]
  backward-references: [frontendIPConfigurations: [<rules>, properties.<rules>],
    backendAddressPools: [<rules>, properties.<rules>], probes: [<rules>, properties.<rules>]]
  # The machinery that hosts a web app.
  web: [webSpace, homeStamp, mdmId, repositorySiteName, eligibleLogCategories, storageRecoveryDefaultState, selfLink]
  # An AI account lists the rate limit of every route.
  own: [<network>, <backward-references>, <web>, diskSizeBytes, encryption.services.*.lastEnabledTime, callRateLimit]
  resource: [properties.<own>, value.properties.<own>]
  # A rule has either one range or a list of them.
  unused: ["**": ["*PortRanges", "*AddressPrefixes", ipTags, hostedWorkloads, tapConfigurations, appliedDnsServers]]
  # `az` adds `resourceGroup` to every object that has an id, and so to every reference.
  printed: ["**": [networkInterfaces.resourceGroup, managedDisk.resourceGroup, subnet*.resourceGroup,
    publicI*Address.resourceGroup, networkSecurityGroup.resourceGroup, ipConfiguration*.resourceGroup,
    "*ecurityRules.resourceGroup", routeTable.resourceGroup, virtualMachine.resourceGroup]]
  # `claims` is the caller's token. `id` is `resourceId` and `eventDataId` again.
  event: [claims, id, "*.localizedValue", channels, submissionTimestamp, tenantId]
  caller: [claims: [appid, ipaddr, name, idtyp, xms_mirid, "*objectidentifier"]]

defaults:
  own: { isXenon: false, hyperV: false, scmSiteAlsoStopped: false, adminEnabled: true, contentAvailabilityState: Normal,
    runtimeAvailabilityState: Normal, redundancyMode: None, dailyMemoryTimeQuota: 0,
    encryption.services.blob.keyType: Account, encryption.services.file.keyType: Account,
    storageProfile.*Disk*.writeAcceleratorEnabled: false, storageProfile.dataDisks.toBeDetached: false }
  item: [properties.<own>, { properties.*: null, properties.siteConfig.*: null, systemData.*ByType: User }]
  resource: [<item>, value.<item>]
  # `az` prints every field of a type, so most are null.
  printed: [<own>, { "**": null, additionalProperties: {}, systemData.*ByType: User }]

rules:
  - id: noise
    drop: properties.<part-etags>

  # Azure gives every security group the same default rules. `az … show` keeps them.
  - id: command-line-list
    match:
      shape: { id: /subscriptions/*, resourceGroup: "*" }
      list: true
    <<: &printed
      level: lean
      drop: [<own>, <printed>]
      dropEmpty: <unused>
      dropDefault: <printed>
      except: <user-content>
    drop: [<own>, <printed>, defaultSecurityRules]

  - <<: *printed
    id: command-line
    match:
      shape: { id: /subscriptions/*, resourceGroup: "*" }

  - &resources
    id: resources
    level: lean
    match:
      path: /**
      declared: true
      shape:
        - { id: /subscriptions/*, type: [Microsoft.*, microsoft.*] }
        - { value.id: /subscriptions/*, value.type: [Microsoft.*, microsoft.*] }
    drop: <resource>
    dropEmpty: <unused>
    dropDefault: <resource>
    except: <user-content>

  # One group, read by its name, keeps its default rules.
  - <<: *resources
    id: security-groups
    match: { path: /**/providers/*.*etwork/networkSecurityGroups }
    drop: [<resource>, value.properties.defaultSecurityRules]

  # These parts keep their ids, by which other resources refer to them.
  - <<: *resources
    id: network-lists
    match:
      path: [/**/providers/*.*etwork/networkInterfaces, /**/providers/*.*etwork/loadBalancers,
        /**/providers/*.*etwork/applicationGateways, /**/providers/*.*etwork/routeTables]
    drop: [<resource>, value.properties: [ipConfigurations.<part>, frontend*.<part>, backend*.<part>, "*Rules.<part>",
      probes.<part>, httpListeners.<part>, routes.<part>]]

  - <<: *resources
    id: ai-accounts
    match: { path: /**/providers/Microsoft.CognitiveServices/accounts }
    drop: [<resource>, value.properties.internalId]

  # Each resource type lists its regions and every API version it had. One provider, read by its name, keeps them.
  - id: providers
    level: lean
    match: { path: [/providers, /subscriptions/:id/providers] }
    drop: [value: [authorization*, resourceTypes: [apiVersions, apiProfiles, locations, "*Mappings"]]]

  # `authorizations` are the provider's own service principals, and `apiProfiles` matter only to Azure Stack.
  - id: provider
    level: lean
    match:
      path: [/providers/:namespace, /subscriptions/:id/providers/:namespace]
      shape: { namespace: "*", registrationState: "*", resourceTypes.resourceType: "*" }
    drop: [authorization*, resourceTypes.apiProfiles]
    dropNull: "**"

  # A deployment names every resource that it touched, twice. Its `error` stays.
  - id: deployments
    level: lean
    match: { path: /**/providers/Microsoft.Resources/deployments }
    drop: [value.properties: [dependencies, providers, validatedResources, templateHash]]
    dropNull: value.properties.*

  # An operation's `id` is the deployment's and its own `operationId`.
  - id: deployment
    level: lean
    match:
      path: [/**/providers/Microsoft.Resources/deployments/:name, /**/deployments/:name/operations]
      shape: { id: "*/Microsoft.Resources/deployments/*", properties.mode: "*", properties.correlationId: "*" }
    expect: [properties.mode, value.operationId]
    drop: [properties: [dependencies, providers, templateHash], value.id]
    dropNull: ["*", properties.*]

  # A policy's rule and parameters are what its author wrote, and stay.
  - id: policies
    level: lean
    match: { path: /**/providers/Microsoft.Authorization/policy*Definitions }
    dropDefault: { value.systemData.*ByType: User }

  - id: activity-log
    level: lean
    match:
      path: /**/eventtypes/management/values
      shape: { eventDataId: "*", eventTimestamp: "*", operationName.value: "*" }
    drop: [<event>, value.<event>]
    except: [<caller>, value.<caller>]

  # The query chose every column.
  - id: resource-graph
    level: lean
    match: { method: POST, path: /providers/Microsoft.ResourceGraph/resources }
