# Open-Meteo's forecasts.
# https://open-meteo.com/en/docs
version: 1
name: open-meteo
hosts: ["*.open-meteo.com"]
# There is nothing to cut, so there is no reason to read the traffic.
openTls: false

rules:
  # Cuts nothing: the request names every variable, and a null is a missing reading.
  - id: noise
