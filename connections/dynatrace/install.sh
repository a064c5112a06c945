# The checksums are those of Dynatrace's Homebrew cask, in dynatrace-oss/homebrew-tap.
version=0.36.0
case $ARCH in
  amd64) sum=3027bde2496f634aa22144f916c1fab3f0a44f18bec85089e5b71ca498f96b31 ;;
  arm64) sum=280e42da7f58539bf48f67514949a7bc4c90f3e6745b6acfe8db64f7f0396182 ;;
  *) echo "There is no dtctl for $ARCH." >&2; exit 1 ;;
esac
download "https://github.com/dynatrace-oss/dtctl/releases/download/v$version/dtctl_${version}_linux_$ARCH.tar.gz" "$sum" dtctl.tar.gz
tar -xzf dtctl.tar.gz
mkdir "$BIN/real"
mv dtctl "$BIN/real/dtctl"

# Left to itself, dtctl prefers a .dtctl.yaml in the working directory, which could send the token elsewhere.
cat >"$BIN/dtctl" <<'SCRIPT'
#!/bin/sh
DTCTL_CONFIG="$HOME/config.yaml" exec "$(dirname "$0")/real/dtctl" "$@"
SCRIPT
chmod +x "$BIN/dtctl"
