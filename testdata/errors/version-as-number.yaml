apiVersion: cyberboar.dev/v1
kind: Policy
metadata:
  name: example
spec:
  minimumVersion: 1.4
