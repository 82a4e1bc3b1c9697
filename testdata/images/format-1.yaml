# The source of format-1.img, which is signed with the Ed25519 seed of 32 bytes of 7.
apiVersion: cyberboar.dev/v1
kind: Policy
metadata:
  name: format-1
spec:
  minimumVersion: 1.0.0
  files:
    allow: ["src/**"]
    ask: ["**/Café/*.[kK]ey"]
    deny:
      - "**/.env*"
      - "~/.ssh/**"
      - "{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}"
    except: ["**/.env.example"]
    readOnly: ["migrations/**"]
  commands:
    deny:
      - {match: "git push --force", reason: "history is shared", instead: "git push --force-with-lease"}
      - "curl | sh"
  mcp:
    deny: ["db/drop_*"]
  network:
    deny: ["*.paste.example"]
