# Sourced by .ci/run from the repository's root: installs the real editors' tools and insists that their tests run.

# Debian 12's Neovim is too old for `vim.lsp.enable`. Only `nvim` goes on the path, not the programs that come with it.
nvim_home="${XDG_CACHE_HOME:-$HOME/.cache}/ocsl-ci/nvim"
[ -x "$nvim_home/bin/nvim" ] || micromamba create --yes --quiet --prefix "$nvim_home" --channel conda-forge 'nvim>=0.11'
mkdir -p "$nvim_home/path"
ln -sf ../bin/nvim "$nvim_home/path/nvim"
export PATH="$nvim_home/path:$PATH"

# The packages' install scripts serve only signing and a faster start, which the tests do without.
(cd editors/vscode && npm install --no-audit --no-fund --ignore-scripts --loglevel=error)

export OCSL_REQUIRE_TOOLS=1
