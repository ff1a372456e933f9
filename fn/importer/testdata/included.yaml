services:
  b:
    image: i
    cap_add: [NET_ADMIN]
