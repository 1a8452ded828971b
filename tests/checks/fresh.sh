# shellcheck shell=bash
# The README's commands work for a user without root, on a Debian that has a compiler and nothing else.
# Making that system takes root and debootstrap.

system=$work/debian
if [[ ! -x $system/usr/bin/g++ ]]; then
  mirror=$(apt-get indextargets --format "\$(REPO_URI)" 'Label: Debian' | sort -u | head -n 1)
  quietly debootstrap --variant=minbase --include=g++,ca-certificates bookworm "$system" "$mirror"
  cp -r /etc/apt/apt.conf.d "$system/etc/apt"
  cp /etc/hosts "$system/etc"
fi
rm -rf "$system/tmp/relieve"
copy_project "$system/tmp/relieve"
chown -R nobody "$system/tmp/relieve"

# The tests want /proc and a terminal. These mounts end with the command.
as_user() {
  # shellcheck disable=SC2016  # the inner shell expands it
  unshare --mount sh -c 'mount -t proc proc "$0/proc" && mount -t devpts -o ptmxmode=666 devpts "$0/dev/pts" && "$@"' \
    "$system" chroot --userspec=nobody:nogroup "$system" \
    env -u RELIEVE_BUILD_DIR PATH=/usr/bin:/bin HOME=/tmp RELIEVE_JOBS="$jobs" "$@"
}

(($# > 0)) || set -- demo test
for command; do as_user /tmp/relieve/dev "$command"; done
as_user /tmp/relieve/build/bin/relieve --version
