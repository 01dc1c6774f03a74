"""The model folder: its format, its migrations, and finding one."""
