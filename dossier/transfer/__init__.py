"""The dossier as plain files, in a folder or a zip."""
