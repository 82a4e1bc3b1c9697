# CyberBoar judges every tool call of a coding agent by this policy. An edit holds from the next call.
# Try one with: cyberboar explain --command 'cat .env'
apiVersion: cyberboar.dev/v1
kind: Policy
metadata:
  name: starter
spec:
  # Built-in rules deny what is catastrophic, and ask about secrets and what cannot be undone.
  # The others are light, strict and paranoid.
  mode: balanced

  # Turn off a built-in rule that gets in your way, by the name in its message.
  # packs:
  #   disable: [git-local.discard-edits]

  # Agents may neither read nor change these with any tool, nor search a directory that holds one.
  # files:
  #   deny: ["~/private/**"]

  # A command matches by its first words, however it is wrapped.
  # commands:
  #   deny: ["terraform apply"]
  #   ask: ["git push"]
