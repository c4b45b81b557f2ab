# sh container.sh ROOT JAVA_HOME "WRITABLE FOLDERS" USER COMMAND...
# Runs COMMAND as a container would: as USER, on ROOT, which is read-only apart from the given folders.
# Start it under unshare --mount, so that no other process sees these mounts.
set -eu
root=$1 java_home=$2 writable=$3 user=$4
shift 4

share() {
  mkdir -p "$root$1"
  mount --bind -o ro "$1" "$root$1"
}

mount --bind "$root" "$root"
for folder in /usr /bin /lib /lib64 /etc/java* "$java_home"; do
  if [ -d "$folder" ]; then share "$folder"; fi
done
mkdir "$root/proc" "$root/dev"
mount -t proc -o ro proc "$root/proc"
for device in null random urandom; do
  touch "$root/dev/$device"
  mount --bind "/dev/$device" "$root/dev/$device"
done
for folder in $writable; do
  mkdir -p "$root$folder"
  mount -t tmpfs -o mode=777 tmpfs "$root$folder"
done
mount -o remount,bind,ro "$root"
exec chroot --userspec="$user" "$root" env PATH="$java_home/bin" "$@"
