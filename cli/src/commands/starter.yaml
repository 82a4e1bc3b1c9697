# CyberBoar judges every tool call of a coding agent by this policy. An edit holds from the next call.
# Try a rule with: cyberboar explain --policy THIS_FILE --command 'cat .env'
apiVersion: cyberboar.dev/v1
kind: Policy
metadata:
  name: starter
spec:
  # Built-in rules deny what is catastrophic and ask about what cannot be undone.
  # The others are light, strict and paranoid.
  mode: balanced
  files:
    # Agents may neither read nor change these, with any tool.
    deny:
      - "**/.env"
      - "**/.env.*"
    # Templates hold no secrets.
    except:
      - "**/.env.example"
      - "**/.env.sample"
      - "**/.env.template"
  # Your own rules go here. A command matches by its first words, however it is wrapped.
  # commands:
  #   deny: ["terraform apply"]
  #   ask: ["git push"]
