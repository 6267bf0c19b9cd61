# Here, because the completion for bash has the same name as the program.
datadir = get_option('datadir')
manuals = custom_target(
  output: ['gimbal.1', 'gimbal', '_gimbal', 'gimbal.fish'],
  command: [python, files('../scripts/manuals.py'), gimbal, '@OUTPUT@'],
  install: true,
  install_dir: [
    get_option('mandir') / 'man1',
    datadir / 'bash-completion/completions',
    datadir / 'zsh/site-functions',
    datadir / 'fish/vendor_completions.d',
  ],
)
