SECRET_KEY = "test"
USE_I18N = True
