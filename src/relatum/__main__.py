"""The start of the `relatum` command's own process."""

import gc


def main() -> None:
    # Imports and a model are many objects that live to the end. By default the collector would scan them
    # again and again while they load, and once more on exit.
    gc.set_threshold(50_000)
    from relatum._cli.app import run

    try:
        run()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
