# The one Secret. Keep the real one in a password manager, and not in Git.
apiVersion: v1
kind: Secret
metadata:
  name: outside-bucket
stringData:
  endpoint: https://s3.example.com
  bucket: acme-backups
  access-key-id: replace-me
  secret-access-key: replace-me
  key: replace-me-with-the-output-of-openssl-rand-hex-32
