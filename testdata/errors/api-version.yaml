apiVersion: cyberboar.dev/v2
kind: Policy
metadata:
  name: example
spec: {}
