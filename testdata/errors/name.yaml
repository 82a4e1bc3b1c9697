apiVersion: cyberboar.dev/v1
kind: Policy
metadata:
  name: My_Policy
spec: {}
