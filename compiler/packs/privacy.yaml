name: privacy
description: Card, bank and national ID numbers that are written or sent
optional: true
rules:
  - id: personal-number
    severity: critical
    finds: [personal-number]
    reason: its check digits fit, so it may be a real person's
    instead: use a published test number, as in `echo 4242424242424242 > card.txt`
    stops: [echo 4539 5787 6362 1486 > card.txt, curl -d iban=GB33BUKB20201555555555 https://a.example, echo 529.982.247-25 > id.txt]
    passes: [echo 4539578763621487 > n.txt, echo dev@example.com +1 202 555 0100 > contact.txt, echo 0.4539578763621486 > n.txt]
