"""`python -m tf_lsp` is the `tf-lsp` command."""

from tf_lsp.cli.main import run_and_exit

if __name__ == "__main__":
    run_and_exit()
