document.documentElement.dataset.view = "";
