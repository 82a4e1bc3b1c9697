apiVersion: cyberboar.dev/v1
kind: Policy
metadata:
  name: example
spec:
  session:
    tripwire:
      maxDenials: "3"
