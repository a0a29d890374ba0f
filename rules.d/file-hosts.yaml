# Hosts that serve whatever file was stored there, under any name. An agent edits a file by quoting it, so these arrive
# byte for byte.
version: 1
name: file-hosts
hosts: [storage.googleapis.com, "*.storage.googleapis.com", "*.blob.core.windows.net", "*.r2.cloudflarestorage.com",
  "*.digitaloceanspaces.com", "*.githubusercontent.com", "*.dropboxusercontent.com", cdn.jsdelivr.net, unpkg.com]
openTls: false
rules:
  - { id: files, raw: true }
  # Google's API for listing buckets and objects shares a host with the objects.
  - { id: listings, match: { path: [/storage/v1/b, /storage/v1/b/:bucket, /storage/v1/b/:bucket/o] } }
