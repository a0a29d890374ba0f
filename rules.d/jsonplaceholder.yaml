# JSONPlaceholder, a public API of sample data.
# https://jsonplaceholder.typicode.com/guide/
version: 1
name: jsonplaceholder
hosts: [jsonplaceholder.typicode.com]

rules:
  # Every field is the resource's own, and an update replaces them all.
  - id: noise

  - id: users
    level: lean
    match: { path: /users }
