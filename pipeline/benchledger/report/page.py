def write_report(home, settings):
    pass
