# S3 storage. An App that has {kind: Bucket, name: <name>} under uses gets BUCKET_NAME and the AWS_ variables.
# Every field: kubectl explain bucket.spec
apiVersion: allotment.dev/v1alpha1
kind: Bucket
metadata:
  name: NAME
spec:
  # It can grow, but never shrink.
  storage: 10Gi

  # A size from the platform's settings. Built in are small, medium and large.
  plan: small

  # A host outside the cluster for presigned URLs, and the sites whose pages may use them. Objects stay private.
  # public: true
  # corsOrigins: [https://shop.example.com]

  # There are no backups without this. It names another Bucket, and a Secret with the key that encrypts them.
  # backup: {bucket: backups, keySecret: backup-key, recover: true}

  # Under Retain the objects and the keys outlive this resource, and are back when it is applied again.
  deletionPolicy: Retain

  # Raise it to rotate the keys.
  # credentialsVersion: 1
