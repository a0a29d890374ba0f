# The Google Drive API.
# https://developers.google.com/workspace/drive/api/reference/rest/v3
# Other Google APIs share the host, so every rule names a path. Version 3 sends little unless `fields` asks for it, and
# what it asks for is never cut; version 2 sends everything.
version: 1
name: google-drive
hosts: [www.googleapis.com]
links: [nextLink]

shapes:
  pictures: ["**": [iconLink, thumbnailLink, photoLink, picture]]
  userMaps: ["**": [properties, appProperties, labelInfo]]
  # A write takes a file's `etag`, and a change of access a person's `permissionId`, so both stay.
  bookkeeping: [kind, selfLink, embedLink, capabilities, userPermission.etag, ownerNames, lastModifyingUserName,
    hasThumbnail, thumbnailVersion, exportLinks, "*": [kind, selfLink, parentLink]]

rules:
  - id: noise
    match: { path: /drive/** }
    drop: <pictures>
    except: <userMaps>

  - id: media
    match: { path: [/drive/:version/files/:id, /drive/:version/files/:id/revisions/:revision], query: { alt: media } }
    raw: true

  - id: export
    match: { path: [/drive/:version/files/:id/export, /download/drive/**] }
    raw: true

  - id: files
    level: lean
    match:
      path: [/drive/:version/files, /drive/:version/files/:id]
      shape: { kind: ["drive#fileList", "drive#file"] }
      declared: true
    expect: [mimeType, files.mimeType, items.mimeType]
    drop: [<pictures>, files.<bookkeeping>, items.<bookkeeping>]
    dropDefault: { files.spaces: [drive], items.spaces: [drive] }
    except: <userMaps>

  # Permissions, revisions, changes and shared drives.
  - id: lists
    level: lean
    match: { path: /drive/** }
    expect: [permissions.kind, revisions.kind, changes.kind, drives.kind, items.kind]
    drop: [<pictures>, "*": [kind, selfLink], changes.file.<bookkeeping>]
    except: <userMaps>
