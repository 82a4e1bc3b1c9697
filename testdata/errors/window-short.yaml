apiVersion: cyberboar.dev/v1
kind: Policy
metadata:
  name: example
spec:
  session:
    tripwire: {window: 59s}
