# Atlassian supports a release for six months. It publishes checksums in atlassian/homebrew-acli.
version=1.3.22-stable
case $ARCH in
  amd64) sum=de9e0a60a556e4119428b9072f6ca787e75b9f9a538aa71ebcc8084deb8ca1a6 ;;
  arm64) sum=1a9e86d0b46a62a8f1992c1ef98b3af7e9a9ee3f76d0efa215fe1f2d1b2fd139 ;;
  *) echo "There is no acli for $ARCH." >&2; exit 1 ;;
esac
name=acli_${version}_linux_$ARCH
download "https://acli.atlassian.com/linux/$version/$name.tar.gz" "$sum" acli.tar.gz
tar -xzf acli.tar.gz
mv "$name/acli" "$BIN/acli"
