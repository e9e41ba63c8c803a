site_name: Rummy Lab
strict: true
use_directory_urls: false # so that the site opens from a folder
hooks: [docs/site.py]
theme:
  name: readthedocs
  highlightjs: false # it would be fetched from the internet
markdown_extensions:
  - pymdownx.superfences
  - pymdownx.highlight: { noclasses: true }
  - toc: { permalink: true }
validation:
  anchors: warn
  unrecognized_links: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., agents, experiments]
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            merge_init_into_class: true
            members_order: source
            inherited_members: true
            filters: ["!^_"]
            docstring_options: { warnings: false }
nav:
  - Home: README.md
  - Main jobs:
      - docs/training.md
      - docs/knocking.md
      - docs/tournaments.md
  - Games:
      - docs/games/README.md
      - docs/games/gin.md
      - docs/games/knock.md
      - docs/games/traditional.md
      - docs/games/basic.md
      - docs/games/rummy-500.md
      - docs/games/kalooki-51.md
      - docs/games/kalooki-40.md
      - docs/games/romme.md
      - docs/games/kentucky.md
      - docs/games/contract-rummy.md
      - docs/games/indian.md
      - docs/games/your-own.md
  - Playing:
      - docs/playing.md
      - docs/review.md
      - docs/api.md
      - docs/records.md
  - Agents:
      - docs/agents.md
      - docs/external-bots.md
      - docs/language-models.md
      - docs/champion.md
      - docs/search.md
      - docs/beliefs.md
  - Learning:
      - docs/environments.md
      - docs/observations.md
      - docs/networks.md
      - docs/migrating.md
  - Measuring:
      - docs/suites.md
      - docs/simulating.md
      - docs/studies.md
  - Findings:
      - results/README.md
      - docs/benchmarks.md
  - Reference:
      - reference/rummy_env.md
      - reference/rummy_env.compiled.md
      - reference/rummy_env.open_spiel.md
      - reference/rummy_agents.md
      - reference/rummy_experiments.md
      - docs/glossary.md
      - CHANGELOG.md
  - The project:
      - docs/architecture.md
      - docs/adding-a-game.md
      - CONTRIBUTING.md
