# Twilio's REST APIs. Each product and region has a host of its own.
# https://www.twilio.com/docs/usage/api
version: 1
name: twilio
hosts: ["*.twilio.com"]
openTls: false
links: [meta: [url, first_page_url, next_page_url, previous_page_url]]

shapes:
  # Each of these links is the resource's own address and one more word.
  sub-resources: [subresource_uris, links]
  # The numbers again, with brackets and dashes.
  formatted: [from_formatted, to_formatted]
  # What users stored: Sync's data, Studio's flows and their runs, content templates.
  user-content: [data, context, definition, variables, types, parameters, attributes]

rules:
  - id: noise
    drop: [<formatted>, subresource_uris, "*": [<formatted>, subresource_uris]]
    except: <user-content>

  # A resource's own link is the one that was called.
  - id: resource
    level: lean
    match: { path: /**, shape: { sid: "*", account_sid: "AC*", date_created: "*" } }
    expect: [sid, account_sid]
    drop: [<sub-resources>, <formatted>, uri, url]
    dropDefault: { api_version: "2010-04-01" }
    dropNull: "*"
    except: [<user-content>, links: [media, "content*"]]

  # An item's own link is the list's and its `sid`.
  - id: list
    level: lean
    match:
      path: /**
      shape: [{ first_page_uri: "/2010-04-01/*" }, { meta.key: "*", meta.first_page_url: "*.twilio.com/*" }]
    expect: [first_page_uri, meta.first_page_url, available_phone_numbers]
    drop: [first_page_uri, uri, start, end, meta.first_page_url,
      "*": [<sub-resources>, <formatted>, uri, url]]
    dropDefault: { "*.api_version": "2010-04-01" }
    dropNull: "*.*"
    # A link to media is how the file is fetched.
    except: ["*.<user-content>", meta: [next_page_url, previous_page_url], media_list.uri,
      "*.links": [media, "content*"]]
