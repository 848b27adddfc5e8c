"""What a module's fields mean. The dashboard, the table and agents all read records through here."""
