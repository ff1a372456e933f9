#!/bin/bash
# source.sh connects to the server that a URL names. PostgreSQL's programs take a URL only as an argument, which every process of the
# node can read, so it is taken apart here, with the shell's own commands.

# decode sets the variable decoded to a part of a URL without its percent-encoding.
decode() {
  local well_formed='^([^%]|%[[:xdigit:]]{2})*$' text=${1//\\/%5C}
  [[ $text =~ $well_formed && $text != *%0[0AaDd]* ]] || return
  printf -v decoded %b "${text//%/\\x}"
}

# set_option notes one of libpq's options. The password stays out of the file, which cannot hold every text.
set_option() {
  [[ $1 =~ ^[a-z_]+$ ]] && decode "$2" || return
  if [[ $1 == password ]]; then
    password=$decoded
  elif [[ $decoded ]]; then
    printf '%s=%s\n' "$1" "$decoded" >>service
  fi
}

# read_url writes the service file of a URL, and fails if it is none. Of two lines for one option, libpq takes the first.
read_url() {
  local url='^[[:space:]]*postgres(ql)?://(([^:/?[:cntrl:]]*)(:([^/?[:cntrl:]]*))?@)?([^/?@[:space:]]+)(/([^?[:space:]]*))?(\?([^[:space:]]*))?[[:space:]]*$'
  local address='^(\[([^]]+)\]|([^:]+))(:([0-9]+))?$' hosts='' ports='' rest
  [[ $1 =~ $url ]] || return
  local parts=("${BASH_REMATCH[@]}")
  echo '[source]' >service
  set_option password "${parts[5]}" || return
  rest=${parts[10]:+${parts[10]}&}
  while [[ $rest ]]; do
    [[ ${rest%%&*} =~ ^([^=]+)=(.*)$ ]] && set_option "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}" || return
    rest=${rest#*&}
  done
  rest=${parts[6]},
  while [[ $rest ]]; do
    [[ ${rest%%,*} =~ $address ]] || return
    hosts+=,${BASH_REMATCH[2]}${BASH_REMATCH[3]} ports+=,${BASH_REMATCH[5]:-5432} rest=${rest#*,}
  done
  set_option host "${hosts#,}" && set_option port "${ports#,}" && set_option user "${parts[3]}" && set_option dbname "${parts[8]}" || return
  # A network that drops the connection without a word is noticed within two minutes.
  printf '%s\n' connect_timeout=20 keepalives_idle=60 keepalives_interval=10 keepalives_count=6 application_name=allotment-import >>service
}

# at_source runs one of PostgreSQL's programs, connected to that server.
at_source() { PGSERVICEFILE=service PGSERVICE=source PGPASSWORD=$password "$@" --no-password </dev/null; }

# why_no_connection prints the cause that libpq's words in a file stand for. The words themselves are never shown: they quote parts of
# the URL, and of one that is miswritten, any part may be the password.
why_no_connection() {
  case $(<"$1") in
  *'authentication failed'* | *'no password supplied'* | *'role "'*) echo password ;;
  *'pg_hba.conf'*) echo admission ;;
  *'database "'*) echo database ;;
  *'service file'* | *'error: invalid '*) echo url ;;
  *'could not translate host name'*) echo host ;;
  *SSL* | *certificate*) echo tls ;;
  *FATAL:*) echo busy ;;
  *) echo unreachable ;;
  esac
}
