# The checksums are those of Harness's Homebrew cask, in harness/homebrew-tap.
version=3.6.2
case $ARCH in
  amd64) sum=a08fd3e0d98abf7a02fb58ec2ff28bec04d31d1f9a7fc35d6de9e91f050a6f3e ;;
  arm64) sum=4e9dad93ade21ce8a95df7ee09021f9345aeb7b2b5fc691f10a571ef67325684 ;;
  *) echo "There is no harness for $ARCH." >&2; exit 1 ;;
esac
download "https://github.com/harness/cli/releases/download/v$version/harness-core_${version}_linux_$ARCH.tar.gz" "$sum" harness.tar.gz
tar -xzf harness.tar.gz
mv harness "$BIN/harness"
