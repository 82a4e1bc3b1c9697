# The credential formats that the scanner knows. Ids are those of gitleaks' default rules where it
# has the format. Patterns are regular expressions over bytes; each takes its longest match.
#
#   id          Several entries may share one.
#   secret      The value.
#   lead        Text directly before the value, such as its label. The lead, or else the secret,
#               must begin with two or more literal characters: the prefilter is made from them.
#   before      Text that must end where the match begins, within 1,024 bytes.
#   unless      The value is harmless if it contains this; ^ and $ are its ends.
#   entropy     The least Shannon entropy of the value, in bits a byte.
#   random      The value must look generated, not like a name.
#   edges       What may not touch the value: letters and digits (word, the default), capitals and
#               digits (capitals), or no limit (any), for a prefix that means nothing else.
#   fallback    A catch-all, which yields its finding to a known format.
#   coversLead  Redaction hides the lead too.

# <<name>> in a pattern stands for one of these.
fragments:
  alnum: '[A-Za-z0-9]'
  lower: '[a-z0-9]'
  hex: '[0-9a-f]'
  url64: '[A-Za-z0-9_-]'
  base64: '[A-Za-z0-9+/]'
  uuid: '(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}'
  quote: '\\?["''`]'
  is: '<<quote>>?\]?[ \t]{0,12}(=|:|:=|=>|\?=)[ \t]{0,4}<<quote>>?'
  # What follows a vendor's name in the name of a credential, up to its value.
  keyIs: '(?i)[_.-]?((api|app|application|access|auth|client|secret|private|personal|admin|user|bot|global)[_.-]?){0,2}(key|token|secret)<<is>>'
  curl: '(?i:curl)(\.exe)?[ \t]([^\n\x00]|\\\r?\n)*'
  keyGap: '[\s"'',#>*]|\\+[nr]?|[ "'']\+[ \n]'
  madeUp: '(?i)test[_-]|[_-]test|fake|mock|dummy|sample|secret|passw|token|invalid|abcdef|123456|010203|001122|deadbeef|^2YotnFZFEjr1'

# No value that contains one of these is a secret.
placeholders: '(?i)example|placeholder|redacted|changeme|your[_-]|xxxxxxxx|abcdefghijklmnopqrstuvwxyz'

detectors:
  # Code hosts and package registries
  - {id: github-pat, secret: 'ghp_<<alnum>>{36}', entropy: 3, edges: any}
  - {id: github-fine-grained-pat, secret: 'github_pat_\w{82}', entropy: 3, edges: any}
  - {id: github-oauth, secret: 'gho_<<alnum>>{36}', entropy: 3, edges: any}
  - {id: github-app-token, secret: 'gh[us]_<<alnum>>{36}', entropy: 3, edges: any}
  - {id: github-refresh-token, secret: 'ghr_<<alnum>>{36}(<<alnum>>{40})?', entropy: 3, edges: any}
  - id: gitlab-pat-routable
    secret: 'glpat-<<url64>>{27,}(\.<<lower>>{2})?\.<<lower>>{9}'
    entropy: 4
    edges: any
  - {id: gitlab-pat, secret: 'glpat-<<url64>>{20,}', entropy: 3, edges: any}
  - {id: gitlab-ptt, secret: 'glptt-<<hex>>{40}', entropy: 3, edges: any}
  - {id: gitlab-rrt, secret: 'GR1348941<<url64>>{20}', entropy: 3, edges: any}
  - {id: gitlab-runner-authentication-token, secret: 'glrt-<<url64>>{20,}', entropy: 3}
  - {id: gitlab-deploy-token, secret: 'gldt-<<url64>>{20,}', entropy: 3}
  - {id: gitlab-feed-token, secret: 'glft-<<url64>>{20,}', entropy: 3}
  - {id: gitlab-cicd-job-token, secret: 'glcbt-<<alnum>>{1,5}_<<url64>>{20,}', entropy: 3}
  - {id: gitlab-kubernetes-agent-token, secret: 'glagent-<<url64>>{50,}', entropy: 3}
  - {id: gitlab-oauth-app-secret, secret: 'gloas-<<url64>>{64}', entropy: 3}
  - {id: gitlab-scim-token, secret: 'glsoat-<<url64>>{20,}', entropy: 3}
  - id: npm-access-token
    secret: 'npm_<<alnum>>{36}'
    entropy: 3
    edges: any
    unless: '^npm_([a-z]+|[a-z]+([A-Z][a-z]{2,})+)$'
  - {id: pypi-upload-token, secret: 'pypi-AgEIcHlwaS5vcmc<<url64>>{50,}', entropy: 3, edges: any}
  - {id: rubygems-api-token, secret: 'rubygems_<<hex>>{48}', entropy: 3}
  - {id: clojars-api-token, secret: 'CLOJARS_(?i:<<lower>>){60}', entropy: 2}
  - {id: artifactory-api-key, secret: 'AKCp<<alnum>>{69}', entropy: 4.5}
  - {id: artifactory-reference-token, secret: 'cmVmd<<alnum>>{59}', entropy: 4.5}
  - {id: docker-hub-token, secret: 'dckr_(pat|oat)_<<url64>>{27,}', entropy: 3}
  - {id: sourcegraph-access-token, secret: 'sgp_((<<hex>>{16}|local)_)?<<hex>>{40}', entropy: 3}

  # Clouds and infrastructure
  - id: aws-access-token
    secret: '(AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z2-7]{16}'
    entropy: 3
    edges: capitals
  - id: aws-secret-access-key
    lead: '(?i)(secret_?access_?key|aws_secret_key)(<<is>>| <<quote>>?)'
    secret: '<<base64>>{40}'
    entropy: 4
  - {id: aws-amazon-bedrock-api-key-long-lived, secret: 'ABSK<<base64>>{109,269}={0,2}', entropy: 3}
  - {id: gcp-api-key, secret: 'AIza<<url64>>{35}', entropy: 4}
  - {id: google-oauth-client-secret, secret: 'GOCSPX-<<url64>>{28}', entropy: 3}
  - {id: google-oauth-access-token, secret: 'ya29\.(c\.)?<<url64>>{60,}', entropy: 4}
  - id: azure-storage-account-key
    lead: 'AccountKey='
    secret: '<<base64>>{86}=='
    entropy: 4
    unless: '^(Eby8vdM02xNO|C2y6yDjf5/R)'
  - {id: alibaba-access-key-id, secret: 'LTAI<<alnum>>{20}', entropy: 3}
  - {id: digitalocean-pat, secret: 'dop_v1_<<hex>>{64}', entropy: 3, edges: any}
  - {id: digitalocean-access-token, secret: 'doo_v1_<<hex>>{64}', entropy: 3, edges: any}
  - {id: digitalocean-refresh-token, secret: 'dor_v1_<<hex>>{64}', entropy: 3, edges: any}
  - id: cloudflare-api-key
    lead: '(?i)cloudflare<<keyIs>>'
    secret: '<<url64>>{37,40}'
    entropy: 3
    random: true
  - {id: cloudflare-origin-ca-key, secret: 'v1\.0-<<hex>>{24}-<<hex>>{146}', entropy: 2}
  - {id: heroku-api-key, lead: '(?i)heroku<<keyIs>>', secret: '<<uuid>>', entropy: 3}
  - {id: heroku-api-key-v2, secret: 'HRKU-AA<<url64>>{58}', entropy: 4}
  - {id: flyio-access-token, secret: 'fo1_<<url64>>{43}|fm(1[ar]|2)_<<base64>>{100,}={0,3}', entropy: 4}
  - {id: netlify-access-token, secret: 'nfp_<<alnum>>{36}', entropy: 3}
  - id: netlify-access-token
    lead: '(?i)netlify<<keyIs>>'
    secret: '<<url64>>{40,46}'
    entropy: 3
    random: true
  - {id: scalingo-api-token, secret: 'tk-us-<<url64>>{48}', entropy: 3}
  - {id: openshift-user-token, secret: 'sha256~<<url64>>{43}', entropy: 3.5}
  - id: hashicorp-tf-api-token
    before: '<<alnum>>{14}'
    secret: '\.atlasv1\.[A-Za-z0-9_=-]{60,}'
    entropy: 3.5
    edges: any
  - {id: vault-service-token, secret: 'hvs\.(<<url64>>{90,}|<<alnum>>{24})', entropy: 3.5, random: true}
  - {id: vault-batch-token, secret: 'hvb\.<<url64>>{138,}', entropy: 4}
  - {id: pulumi-api-token, secret: 'pul-<<hex>>{40}', entropy: 2}
  - {id: doppler-api-token, secret: 'dp\.(pt|ct|sa|st(\.[a-z0-9_-]{2,35})?)\.<<alnum>>{40,44}', entropy: 3}
  - {id: databricks-api-token, secret: 'dapi<<hex>>{32}(-\d)?', entropy: 3}
  - {id: planetscale-api-token, secret: 'pscale_tkn_[\w=.-]{32,64}', entropy: 3}
  - {id: planetscale-oauth-token, secret: 'pscale_oauth_[\w=.-]{32,64}', entropy: 3}
  - {id: planetscale-password, secret: 'pscale_pw_[\w=.-]{32,64}', entropy: 3}
  - {id: supabase-access-token, secret: 'sbp_<<hex>>{40}|sb_secret_<<url64>>{31}', entropy: 3}
  - {id: tailscale-key, secret: 'tskey-(auth|api|client)-<<alnum>>{10,20}-<<alnum>>{20,}', entropy: 3.5}
  - {id: infracost-api-token, secret: 'ico-<<alnum>>{32}', entropy: 3, random: true}
  - {id: prefect-api-token, secret: 'pnu_<<alnum>>{36}', entropy: 3}
  - {id: 1password-service-account-token, secret: 'ops_eyJ[A-Za-z0-9+/_-]{250,}={0,3}', entropy: 4}

  # Models
  - {id: anthropic-api-key, secret: 'sk-ant-(api|oat|ort)\d\d-<<url64>>{80,}', entropy: 3, edges: any}
  - {id: anthropic-admin-api-key, secret: 'sk-ant-admin\d\d-<<url64>>{80,}', entropy: 3, edges: any}
  - id: openai-api-key
    secret: 'sk-(proj|svcacct|admin)-<<url64>>{48,}'
    entropy: 4
    edges: any
    random: true
  - {id: openai-api-key, secret: 'sk-<<alnum>>{20}T3BlbkFJ<<alnum>>{20}', entropy: 3, edges: any}
  - {id: openrouter-api-key, secret: 'sk-or-v1-<<hex>>{64}', entropy: 3}
  - id: huggingface-access-token
    secret: 'hf_<<alnum>>{34}'
    entropy: 3
    unless: '^hf_[A-Z]?[a-z]{2,}([A-Z][a-z]{2,})+$'
  - {id: huggingface-organization-api-token, secret: 'api_org_[A-Za-z]{34}', entropy: 3}
  - {id: perplexity-api-key, secret: 'pplx-<<alnum>>{48}', entropy: 3}
  - {id: groq-api-key, secret: 'gsk_<<alnum>>{52}', entropy: 4}
  - {id: xai-api-key, secret: 'xai-<<alnum>>{80}', entropy: 4}
  - {id: replicate-api-token, secret: 'r8_<<alnum>>{37}', entropy: 4}
  - {id: cohere-api-token, lead: '(?i)cohere<<keyIs>>', secret: '<<alnum>>{40}', entropy: 4, random: true}

  # Messaging
  - {id: slack-bot-token, secret: 'xoxb-\d{10,13}-\d{10,13}[A-Za-z0-9-]*', entropy: 3, edges: any}
  - {id: slack-legacy-bot-token, secret: 'xoxb-\d{8,14}-[A-Za-z]<<alnum>>{17,25}', entropy: 3}
  - {id: slack-user-token, secret: 'xox[pe](-\d{10,13}){3}-[A-Za-z0-9-]{28,34}', entropy: 2, edges: any}
  - {id: slack-app-token, secret: 'xapp-\d-[A-Z0-9]{8,}-\d{8,}-<<alnum>>{16,}', entropy: 2}
  - {id: slack-config-access-token, secret: 'xoxe\.xox[bp]-\d-<<alnum>>{163,166}', entropy: 2}
  - {id: slack-config-refresh-token, secret: 'xoxe-\d-<<alnum>>{146}', entropy: 2}
  - {id: slack-legacy-token, secret: 'xox[os](-\d+){3}-<<hex>>{10,}', entropy: 2}
  - {id: slack-legacy-workspace-token, secret: 'xox[ar]-(\d-)?<<alnum>>{16,48}', entropy: 3}
  - id: slack-webhook-url
    lead: '(https?://)?hooks\.slack\.com/(services|workflows|triggers)/'
    secret: '[A-Za-z0-9+/]{43,}'
    entropy: 3
    coversLead: true
  - id: discord-webhook-url
    lead: 'discord(app)?\.com/api/webhooks/\d{17,20}/'
    secret: '<<url64>>{60,}'
    entropy: 4
  - id: discord-client-secret
    lead: '(?i)discord<<keyIs>>'
    secret: '<<url64>>{32}'
    entropy: 3
    random: true
  - id: microsoft-teams-webhook
    lead: '\.webhook\.office\.com/webhookb2/<<uuid>>@<<uuid>>/IncomingWebhook/'
    secret: '<<hex>>{32}/<<uuid>>'
    entropy: 3
  - {id: telegram-bot-api-token, before: '\d{8}', secret: ':AA<<url64>>{33}', entropy: 4, edges: any}
  - {id: twilio-api-key, secret: 'SK[0-9a-fA-F]{32}', entropy: 3}
  - {id: sendgrid-api-token, secret: 'SG\.[\w=.-]{66}', entropy: 4, random: true}
  - {id: sendinblue-api-token, secret: 'xkeysib-<<hex>>{64}-<<alnum>>{16}', entropy: 2}
  - {id: mailgun-private-api-token, lead: '(?i)mailgun<<keyIs>>', secret: 'key-<<hex>>{32}', entropy: 3}
  - {id: mailchimp-api-key, lead: '(?i)mailchimp<<keyIs>>', secret: '<<hex>>{32}-us\d\d?', entropy: 3}

  # Payments and commerce
  - {id: stripe-access-token, secret: 'sk_live_<<alnum>>{24,}', entropy: 4, edges: any, random: true}
  - id: stripe-access-token
    secret: '[sr]k_(live|test|prod)_<<alnum>>{16,}'
    entropy: 3.5
    unless: '_test_(4eC39HqLyjWD|BQokikJOvBiI)|^.k_...._[A-Z]?[a-z]{2,}([A-Z][a-z]{2,})*$'
  - {id: stripe-webhook-secret, secret: 'whsec_<<alnum>>{32,64}', entropy: 3.5}
  - {id: square-access-token, secret: 'sq0(atp|csp)-<<url64>>{22,60}', entropy: 3}
  - {id: shopify-access-token, secret: 'shpat_(?i:<<hex>>){32}', entropy: 2, edges: any}
  - {id: shopify-custom-access-token, secret: 'shpca_(?i:<<hex>>){32}', entropy: 2, edges: any}
  - {id: shopify-private-app-access-token, secret: 'shppa_(?i:<<hex>>){32}', entropy: 2, edges: any}
  - {id: shopify-shared-secret, secret: 'shpss_(?i:<<hex>>){32}', entropy: 2, edges: any}
  - {id: shippo-api-token, secret: 'shippo_(live|test)_<<hex>>{40}', entropy: 2}
  - {id: easypost-api-token, secret: 'EZAK<<alnum>>{54}', entropy: 3}
  - {id: duffel-api-token, secret: 'duffel_(live|test)_[\w=-]{43}', entropy: 3, random: true}
  - {id: flutterwave-secret-key, secret: 'FLWSECK(_TEST)?-[a-h0-9]{32}-X', entropy: 2}
  - {id: plaid-api-token, secret: 'access-(sandbox|development|production)-<<uuid>>', entropy: 3.5}

  # Monitoring and work tools
  - {id: grafana-api-key, secret: 'eyJrIjoi<<alnum>>{70,}={0,3}', entropy: 3}
  - {id: grafana-cloud-api-token, secret: 'glc_<<base64>>{32,}={0,3}', entropy: 3, random: true}
  - {id: grafana-service-account-token, secret: 'glsa_<<alnum>>{32}_(?i:<<hex>>){8}', entropy: 3}
  - {id: sentry-user-token, secret: 'sntryu_<<hex>>{64}', entropy: 3.5}
  - {id: sentry-org-token, secret: 'sntrys_eyJ<<base64>>{30,}={0,2}_<<base64>>{43}', entropy: 4.5}
  - id: datadog-access-token
    lead: '(?i:datadog)<<keyIs>>|DD_AP[IP]_KEY<<is>>'
    secret: '<<lower>>{32}|<<lower>>{40}'
    entropy: 3
    random: true
  - {id: new-relic-user-api-key, secret: 'NRAK-<<alnum>>{27}', entropy: 3}
  - {id: new-relic-insert-key, secret: 'NRII-[A-Za-z0-9-]{32}', entropy: 3}
  - {id: dynatrace-api-token, secret: 'dt0c01\.<<alnum>>{24}\.<<alnum>>{64}', entropy: 4}
  - {id: sonar-api-token, secret: 'sq[upa]_<<hex>>{40}', entropy: 3}
  - {id: snyk-api-token, lead: '(?i)snyk<<keyIs>>', secret: '<<uuid>>', entropy: 3}
  - {id: atlassian-api-token, secret: 'ATATT3[\w=-]{186}', entropy: 3.5}
  - {id: linear-api-key, secret: 'lin_api_<<alnum>>{40}', entropy: 2}
  - {id: notion-api-token, secret: 'ntn_\d{11}<<alnum>>{35}', entropy: 4}
  - {id: postman-api-token, secret: 'PMAK-<<hex>>{24}-<<hex>>{34}', entropy: 3}
  - {id: readme-api-token, secret: 'rdme_<<lower>>{70}', entropy: 2}
  - {id: figma-access-token, secret: 'figd_<<url64>>{40,}', entropy: 4}
  - {id: frameio-api-token, secret: 'fio-u-[\w=-]{64}', entropy: 3}
  - {id: typeform-api-token, secret: 'tfp_[\w=.-]{59}', entropy: 4, random: true}
  - {id: adobe-client-secret, secret: 'p8e-<<alnum>>{32}', entropy: 2}
  - {id: algolia-api-key, lead: '(?i)algolia<<keyIs>>', secret: '<<hex>>{32}', entropy: 3}

  # Keys and tokens of no one vendor
  - id: private-key
    lead: '-----BEGIN[ A-Z0-9]{1,12}PRIVATE KEY( BLOCK)?-----(<<keyGap>>|(Proc-Type|DEK-Info|Version|Comment): [^\n\\\x00]*[\n\\]n?)*'
    secret: '<<base64>>{32}(<<keyGap>>*[A-Za-z0-9+/=])*(<<keyGap>>*-----END[ A-Z0-9]{1,24}-----)?'
    edges: any
    coversLead: true
  - {id: age-secret-key, secret: 'AGE-SECRET-KEY-1[02-9AC-HJ-NP-Z]{58}', entropy: 3, edges: any}
  - id: jwt
    secret: 'eyJ<<url64>>{14,}={0,2}\.ey<<url64>>{14,}={0,2}\.<<url64>>{10,}={0,2}'
    entropy: 3
    unless: '\.eyJzdWIiOiIxMjM0NTY3ODkwIiwibmFtZSI6IkpvaG4gRG9lIi'
  - id: curl-auth-header
    lead: '(?i)authorization: {0,4}((basic|bearer|token|api-?key) {1,4})?|(x-)?(api-?key|(api|auth|access|private)-token): {0,4}'
    before: '<<curl>>'
    secret: '[\w~@.+/=-]{12,}'
    entropy: 2.75
    unless: '<<madeUp>>|^dXNlc(jpwYXNz|m5hbWU6cGFzc)|^QWxhZGRpbj'
    random: true
    fallback: true
  - id: curl-auth-user
    lead: '[ \t](-u[ \t]|--user[ \t=])<<quote>>?[\w.@+-]+:'
    before: '(?i:curl)|<<curl>>'
    secret: '[^\s"''`$<>{}\\\x00]{8,}'
    entropy: 2.75
    unless: '<<madeUp>>|^([A-Z]?[a-z]{2,}[_.-]?)+\d*!?$|^[A-Z_]+$|^[%(\[]'
    fallback: true
  - id: generic-api-key
    lead: '(?i)(api[_-]?(key|token|secret)|(client|app)[_-]?secret|(auth|access)[_-]?token)<<is>>'
    secret: '[\w+/~.-]{20,}={0,2}'
    entropy: 3.3
    unless: '<<madeUp>>|^<<uuid>>$|^(pk_|phc_|/|\.)|^eyJ.*\.'
    random: true
    fallback: true
  - id: generic-api-key
    lead: '((?i:secret([_-]?key)?|passw(or)?d)|TOKEN)<<is>>'
    secret: '[\w+/~-]{20,}={0,2}'
    entropy: 3.8
    unless: '<<madeUp>>|^(0x)?[0-9a-fA-F_-]+$|^(pk_|phc_|/|eyJ)'
    random: true
    fallback: true
