# Okta's management API. https://developer.okta.com/docs/api/
version: 1
name: okta
hosts: ["*.okta.com", "*.oktapreview.com", "*.okta-emea.com", "*.okta-gov.com", "*.okta.mil"]
openTls: false
links: _links.next.href
namedBy: { paths: [/api/v1/**] }

shapes:
  link-noise: ["**._links": [logo, uploadLogo, "*.hints"]]
  # The links that cannot be made from the resource's own id.
  handles: ["**._links": [next.href, accessPolicy.href, profileEnrollment.href, appLinks.href, metadata.href,
    source.href, assignee.href, application.href, authenticator.href, group, acs.href, authorize.href,
    clientRedirectUri.href, qrcode.href, poll.href, member.href]]
  # `objectClass` follows from a group's `type`, and the other two repeat the profile.
  directory: ["**._links", objectClass, credentials.emails, resourceDisplayName]
  # Each kind of app names its own settings, and a blank in a condition may be what it tests for.
  opaque: [settings.app, "**.conditions"]
  # What is left of the VPN notice when it is off.
  unset: [settings.notifications, settings.notifications.**]

# An update replaces a whole app or user, so every setting that is not at its default stays, in lists too.
defaults:
  app: { accessibility.selfService: false, visibility.autoLaunch: false, visibility.autoSubmitToolbar: false,
    settings.notifications.vpn.network.connection: DISABLED,
    credentials.userNameTemplate: { template: "${source.login}", type: BUILT_IN } }

rules:
  - id: noise
    match: { path: /api/v1/** }
    drop: <link-noise>
    except: "**.profile"

  # Elsewhere a link may be the only name of a resource, as for the members of a resource set.
  - id: resources
    level: lean
    match: { path: /api/v1/** }
    drop: <link-noise>
    dropNull: "**"
    except: <opaque>

  # The shapes find organisations that have a domain of their own.
  - id: directory
    level: lean
    match:
      path: [/api/v1/users/**, /api/v1/groups/**, /api/v1/apps/**, /api/v1/devices/**, /api/v1/policies/**,
        /api/v1/authenticators/**, /api/v1/authorizationServers/**, /api/v1/idps/**, /api/v1/zones/**,
        /api/v1/trustedOrigins/**, /api/v1/*Hooks/**, /api/v1/features/**, /api/v1/mappings/**, /api/v1/realms/**,
        /api/v1/meta/types/**, /api/v1/logStreams/**, /api/v1/behaviors/**]
      shape:
        - { profile.login: "*", _links.self.href: "*/api/v1/users/*" }
        - { objectClass: "okta:*", _links.users.href: "*" }
        - { signOnMode: "*", _links.users.href: "*" }
    expect: [id, user.id]
    drop: <directory>
    dropDefault: [<app>]
    dropEmpty: <unset>
    # `?expand=user` asks for the user, and not for the calls that can be made on one.
    dropAlways: [_embedded: [user._links, users.user._links]]
    dropNull: "**"
    # A null `lastLogin` says that the user has never signed in.
    except: [<handles>, <opaque>, lastLogin]

  # An app's sign-on links are in the read of that app.
  - id: apps
    level: lean
    match: { path: [/api/v1/apps, /api/v1/groups/:id/apps] }
    expect: signOnMode
    drop: <directory>
    dropDefault: [<app>]
    dropNull: "**"
    dropEmpty: <unset>
    except: [<opaque>, _links: [accessPolicy.href, profileEnrollment.href]]

  - id: users
    level: lean
    match: { path: [/api/v1/users, /api/v1/groups/:id/users] }
    expect: profile.login
    drop: <directory>
    dropNull: "**"
    except: lastLogin

  # `ipChain` says again where the client is, `legacyEventType` repeats `eventType`, and `requestId` is the
  # transaction's id.
  - id: logs
    level: lean
    match:
      path: /api/v1/logs
      shape: { legacyEventType: "*", displayMessage: "*", actor.alternateId: "*" }
    drop: [version, legacyEventType, request.ipChain: [geographicalContext, version],
      client.geographicalContext: [geolocation, postalCode], authenticationContext.authenticationStep,
      debugContext.debugData: [requestId, traceId]]
    dropEmpty: ["*.**", device]
    # Here a blank is a value that was cleared.
    except: target.changeDetails
