# https://open-meteo.com/en/docs
version: 1
name: open-meteo
hosts: ["*.open-meteo.com"]

rules:
  # Cuts nothing, and keeps the fallback away: the request names every variable, and a null is a missing reading.
  - id: noise
