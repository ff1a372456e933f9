clusterDomain: cluster.local
images:
  restic: docker.io/restic/restic:0.18.1
  rclone: docker.io/rclone/rclone:1.73.1
