apiVersion: cyberboar.dev/v1
kind: Policy
metadata:
  name: example
spec:
  files:
    deny:
      - "C:\Users\me\keys"
