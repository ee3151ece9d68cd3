project:
  type: website
  output-dir: _docs

format:
  html:
    theme: cosmo
    toc: true
    code-overflow: wrap
    html-math-method: mathml
    grid: { body-width: 1050px }

website:
  title: tad_nb
  navbar:
    search: true
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - index.ipynb
      - { section: Tutorials, contents: "tutorials/*.ipynb" }
      - { section: Manual, contents: "manual/*.ipynb" }
      - { section: Basics, contents: "/0*.ipynb" }
      - { section: Labels and video, contents: "/1*.ipynb" }
      - { section: Backbones, contents: "/2*.ipynb" }
      - { section: People, contents: "/3*.ipynb" }
      - { section: What the models share, contents: "/4*.ipynb" }
      - { section: AEI, contents: "/5*.ipynb" }
      - { section: SRF-Net and the pyramid, contents: "/6*.ipynb" }
      - { section: Faster-TAD, contents: "/7*.ipynb" }
      - { section: Results, contents: "/8*.ipynb" }
      - { section: The whole job, contents: "/9*.ipynb" }
