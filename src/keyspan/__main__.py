import sys


def main() -> None:
    try:
        from keyspan import cli

        cli.main()
    except KeyboardInterrupt:  # Typer answers it only once it is imported and running
        sys.exit(130)


if __name__ == "__main__":
    main()
