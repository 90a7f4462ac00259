"""Every measure, declared once: tables, menus, help and the docs all read these."""
