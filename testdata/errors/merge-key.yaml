apiVersion: cyberboar.dev/v1
kind: Policy
metadata:
  name: example
spec:
  files: &lists
    deny: [a]
  mcp:
    <<: *lists
